name: platform-mixins
runtime: nodejs
