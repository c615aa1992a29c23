name: policy-hooks
runtime: nodejs
