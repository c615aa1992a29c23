name: release-pipeline
runtime: nodejs
