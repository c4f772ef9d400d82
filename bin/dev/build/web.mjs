// The dashboard's page, with React and the chart library inside, so that it needs nothing from the network.
import { build } from 'esbuild';

const SOURCE = 'src/lib/panel/web';

export default async function buildWeb() {
  await build({
    entryPoints: [
      { in: `${SOURCE}/main.tsx`, out: 'app' },
      { in: `${SOURCE}/styles/index.css`, out: 'app' },
      { in: `${SOURCE}/index.html`, out: 'index' },
      { in: `${SOURCE}/icon.svg`, out: 'icon' },
    ],
    outdir: 'dist/web',
    loader: { '.html': 'copy', '.svg': 'copy' },
    bundle: true,
    minify: true,
    format: 'esm',
    target: ['es2022', 'chrome123', 'firefox120', 'safari17.5'],
    define: { 'process.env.NODE_ENV': '"production"' },
    logLevel: 'warning',
  });
}
