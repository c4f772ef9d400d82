import path from 'node:path';

/** Claude Code imports a file with no extension or one of these. Notably absent: `.mdc`, `.mdx` and `.markdown`. */
const TEXT_EXTENSIONS = new Set(
  `md txt text rst adoc asciidoc org tex latex json yaml yml toml xml csv env ini cfg conf config properties lock log
  diff patch html htm css scss sass less vue svelte astro ejs hbs pug jade js ts tsx jsx mjs cjs mts cts py pyi pyw rb
  erb rake go rs java kt kts scala c cpp cc cxx h hpp hxx cs swift sh bash zsh fish ps1 bat cmd sql graphql gql proto
  php pl pm lua r dart ex exs erl hrl clj cljs cljc edn hs lhs elm ml mli f f90 f95 for cmake make makefile gradle
  sbt`.split(/\s+/),
);

export function isImportable(file: string): boolean {
  const extension = path.extname(file).slice(1).toLowerCase();
  return extension === '' || TEXT_EXTENSIONS.has(extension);
}
