name: tenant-onboarding
runtime: nodejs
