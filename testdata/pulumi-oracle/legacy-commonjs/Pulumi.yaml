name: legacy-commonjs
runtime:
  name: nodejs
  options:
    typescript: false
