name: batch-fleet
runtime: nodejs
