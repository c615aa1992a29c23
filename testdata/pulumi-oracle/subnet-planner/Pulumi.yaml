name: subnet-planner
runtime: nodejs
