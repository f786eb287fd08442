// Bundles the parts of each library that the pages use, with its licence. They are committed, so that
// installing Tessera needs no npm. With --check, it fails if one is not what package.json's version makes.

import { readFile, writeFile } from "node:fs/promises";
import { build } from "esbuild";

const LIBRARIES = [
  { name: "@msgpack/msgpack", file: "sdk/vendor/msgpack.js", exports: "decode, encode" },
  { name: "tinyqueue", file: "sdk/vendor/tinyqueue.js", exports: "default as TinyQueue" },
  {
    name: "three",
    file: "greed/vendor/three.js",
    exports: `BufferAttribute, BufferGeometry, Camera, Color, CustomBlending, DataTexture, DoubleSide,
      DynamicDrawUsage, GLSL3, LinearSRGBColorSpace, Mesh, NearestFilter, OneFactor, OneMinusSrcAlphaFactor,
      RawShaderMaterial, Scene, SrcAlphaFactor, WebGLRenderer, WebGLRenderTarget, ZeroFactor`,
  },
];

process.chdir(import.meta.dirname);
for (const { name, file, exports } of LIBRARIES) {
  const { version } = JSON.parse(await readFile(`node_modules/${name}/package.json`, "utf8"));
  const licence = await readFile(`node_modules/${name}/LICENSE`, "utf8");
  const entry = `export { ${exports.replace(/\s+/g, " ")} } from "${name}";\n`;
  const { outputFiles } = await build({
    stdin: { contents: entry, resolveDir: "." },
    banner: { js: `/*! ${name} ${version}\n\n${licence}*/` },
    bundle: true,
    minify: true,
    format: "esm",
    target: "es2022",
    legalComments: "none",
    write: false,
  });
  for (const [path, text] of [
    [file, outputFiles[0].text],
    [file.replace(/js$/, "d.ts"), entry],
  ]) {
    if (!process.argv.includes("--check")) await writeFile(path, text);
    else if ((await readFile(path, "utf8")) !== text) throw new Error(`${path} is stale: npm run vendor`);
  }
}
