// CommonJS, because starting the ES module loader would cost a hook a third of Node's own start-up.
module.exports = function launch(args) {
  import('../dist/cli.js').then((cli) => cli.main(args));
};
