name: cost-ledger
runtime: nodejs
