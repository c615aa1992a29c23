name: regional-accounts
runtime: nodejs
