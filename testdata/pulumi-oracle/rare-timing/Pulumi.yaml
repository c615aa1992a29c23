name: rare-timing
runtime: nodejs
