name: async-bootstrap
runtime: nodejs
