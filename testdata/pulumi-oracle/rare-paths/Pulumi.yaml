name: rare-paths
runtime: nodejs
