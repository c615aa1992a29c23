name: late-edges
runtime: nodejs
