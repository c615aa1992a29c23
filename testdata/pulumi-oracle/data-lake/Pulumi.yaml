name: data-lake
runtime: nodejs
