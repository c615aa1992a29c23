name: naming-rules
runtime: nodejs
