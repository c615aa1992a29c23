name: service-catalog
runtime: nodejs
