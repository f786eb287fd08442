// Draws the world: one call for each batch and for each patch of ground.
//
// The picture is drawn small and outlined, and the page enlarges it. That makes it pixel art, and keeps
// phones and software rendering fast.

import { P } from "../art/art.js";
import { MAX_QUADS } from "../limits.js";
import * as three from "../vendor/three.js";
import { GROUND, MODEL, OUTLINE } from "./shaders.js";

/** @import { Patch } from "../scene/patches.js" */
/** @import { Batch } from "./batch.js" */
/** @import { Camera } from "./camera.js" */
/** @import { Frame } from "./frame.js" */

/** @typedef {three.Mesh<three.BufferGeometry, three.RawShaderMaterial>} Mesh */

// How far towards the eye each is drawn, in tiles: a tree must not hide a unit, nor the ground a mark.
const [UNIT_PULL, MARK_PULL] = [0.9, 0.05];
// Nearest first, so that what they hide is never shaded.
const [SOLIDS, SCENERY, PATCHES, MARKS] = [0, 1, 2, 3];
const CORNERS = [0, 1, 2, 0, 2, 3];

/** @param {number} quads */
function quadIndices(quads) {
  const indices = new Uint32Array(6 * quads).map((_, at) => 4 * Math.floor(at / 6) + CORNERS[at % 6]);
  return new three.BufferAttribute(indices, 1);
}

export class Renderer {
  #renderer;
  #world = new three.Scene();
  /** The shaders have a matrix of their own. */
  #camera = new three.Camera();
  #plain = new three.WebGLRenderTarget(1, 1, {
    minFilter: three.NearestFilter,
    magFilter: three.NearestFilter,
  });
  #shared = {
    matrix: { value: new Float32Array(16) },
    sight: { value: [0, 0, 0] },
    eye: { value: [0, 0, 1] },
    levelHeight: { value: 0 },
    time: { value: 0 },
  };
  #indices = quadIndices(MAX_QUADS);
  /** @type {Map<Batch, Mesh>} */
  #batches = new Map();
  /** @type {Map<Patch, Mesh>} */
  #patches = new Map();
  /** @type {three.RawShaderMaterial[]} */
  #spareMaterials = [];
  #outline;

  /** Throws without WebGL 2. @param {HTMLCanvasElement} canvas */
  constructor(canvas) {
    const context = canvas.getContext("webgl2", { alpha: false, antialias: false, depth: false });
    if (!context) throw new Error("GREED needs WebGL 2, which this browser lacks or has turned off");
    this.#renderer = new three.WebGLRenderer({ canvas, context, premultipliedAlpha: false });
    this.#renderer.outputColorSpace = three.LinearSRGBColorSpace;
    const cover = new three.BufferGeometry();
    cover.setAttribute(
      "position",
      new three.BufferAttribute(Float32Array.of(-1, -1, 0, 3, -1, 0, -1, 3, 0), 3),
    );
    this.#outline = this.#mesh(cover, OUTLINE, {
      picture: { value: this.#plain.texture },
      texel: { value: [1, 1] },
    });
    this.#outline.material.depthTest = false;
  }

  /** @param {Frame} frame @param {Camera} camera */
  draw(frame, camera) {
    const [renderer, shared, { focus }] = [this.#renderer, this.#shared, camera];
    const [width, height] = [camera.width, camera.height].map((side) => Math.round(side / camera.pixel));
    if (width !== this.#plain.width || height !== this.#plain.height) {
      this.#plain.setSize(width, height);
      renderer.setSize(width, height, false);
      this.#outline.material.uniforms.texel.value = [1 / width, 1 / height];
    }
    shared.matrix.value.set([0, 1, 2, 3].flatMap((column) => camera.rows.map((row) => row[column])));
    shared.sight.value = [frame.sight[0] - focus[0], frame.sight[1] - focus[1], frame.sight[2]];
    shared.eye.value = camera.eye;
    shared.levelHeight.value = camera.levelHeight;
    shared.time.value = (frame.time * 0.4) % 1;
    this.#showBatch(frame.solids, SOLIDS, UNIT_PULL, focus);
    this.#showBatch(frame.scenery, SCENERY, 0, focus);
    this.#showBatch(frame.marks, MARKS, MARK_PULL, focus);
    this.#showPatches(frame.patches, focus);
    renderer.setRenderTarget(this.#plain);
    renderer.setClearColor(new three.Color(P.INK[0], P.INK[1], P.INK[2]), 0);
    renderer.render(this.#world, this.#camera);
    renderer.setRenderTarget(null);
    renderer.render(this.#outline, this.#camera);
  }

  /** A browser allows only a few contexts at once. */
  close() {
    this.#renderer.dispose();
    this.#renderer.forceContextLoss();
  }

  /**
   * @param {three.BufferGeometry} geometry @param {typeof MODEL} shaders
   * @param {Record<string, {value: unknown}>} own @returns {Mesh}
   */
  #mesh(geometry, shaders, own) {
    const uniforms = { ...this.#shared, offset: { value: [0, 0, 0] }, ...own };
    const material = new three.RawShaderMaterial({
      ...shaders,
      uniforms,
      glslVersion: three.GLSL3,
      side: three.DoubleSide,
    });
    // Or three would measure it, to cull and to sort.
    Object.assign(geometry, { boundingSphere: { center: { x: 0, y: 0, z: 0 } } });
    return Object.assign(new three.Mesh(geometry, material), { frustumCulled: false });
  }

  /** @param {Batch} batch @param {number} order @param {number} pull @param {number[]} focus */
  #showBatch(batch, order, pull, focus) {
    const mesh = this.#batches.get(batch) ?? this.#addBatch(batch, order, pull);
    mesh.material.uniforms.offset.value = batch.origin.map((each, axis) => each - focus[axis]);
    mesh.visible = batch.count > 0;
    if (!mesh.visible || mesh.userData.revision === batch.revision) return;
    mesh.userData.revision = batch.revision;
    mesh.geometry.setDrawRange(0, 6 * batch.count);
    for (const attribute of /** @type {three.BufferAttribute[]} */ (
      Object.values(mesh.geometry.attributes)
    )) {
      attribute.clearUpdateRanges();
      attribute.addUpdateRange(0, 4 * batch.count * attribute.itemSize);
      attribute.needsUpdate = true;
    }
  }

  /** @param {Batch} batch @param {number} renderOrder @param {number} pull */
  #addBatch(batch, renderOrder, pull) {
    const geometry = new three.BufferGeometry().setIndex(this.#indices);
    const paint = new three.BufferAttribute(new Uint8Array(batch.colours.buffer), 4, true);
    geometry.setAttribute(
      "position",
      new three.BufferAttribute(batch.positions, 3).setUsage(three.DynamicDrawUsage),
    );
    geometry.setAttribute("paint", paint.setUsage(three.DynamicDrawUsage));
    const mesh = Object.assign(this.#mesh(geometry, MODEL, { pull: { value: pull } }), { renderOrder });
    if (renderOrder === MARKS) {
      mesh.material.setValues({
        transparent: true,
        depthWrite: false,
        blending: three.CustomBlending,
        blendSrc: three.SrcAlphaFactor,
        blendDst: three.OneMinusSrcAlphaFactor,
        blendSrcAlpha: three.ZeroFactor,
        blendDstAlpha: three.OneFactor,
      });
    }
    this.#batches.set(batch, mesh);
    this.#world.add(mesh);
    return mesh;
  }

  /** @param {Patch[]} patches @param {number[]} focus */
  #showPatches(patches, focus) {
    for (const patch of patches) {
      const mesh = this.#patches.get(patch) ?? this.#addPatch(patch);
      mesh.material.uniforms.offset.value = [
        patch.left - 0.5 - focus[0],
        patch.top - 0.5 - focus[1],
        -focus[2],
      ];
    }
    for (const [patch, mesh] of this.#patches) {
      if (patches.includes(patch)) continue;
      this.#patches.delete(patch);
      this.#world.remove(mesh);
      mesh.geometry.dispose();
      mesh.material.uniforms.picture.value.dispose();
      this.#spareMaterials.push(mesh.material);
    }
  }

  /** @param {Patch} patch */
  #addPatch(patch) {
    const side = Math.sqrt(patch.picture.length / 4);
    const picture = Object.assign(new three.DataTexture(patch.picture, side, side), { needsUpdate: true });
    const geometry = new three.BufferGeometry().setIndex(quadIndices(patch.corners.length / 12));
    geometry.setAttribute("position", new three.BufferAttribute(patch.corners, 3));
    const mesh = Object.assign(this.#mesh(geometry, GROUND, { picture: { value: picture } }), {
      renderOrder: PATCHES,
    });
    // The program is compiled again if its last material goes.
    mesh.material = this.#spareMaterials.pop() ?? mesh.material;
    mesh.material.uniforms.picture.value = picture;
    this.#patches.set(patch, mesh);
    this.#world.add(mesh);
    return mesh;
  }
}
