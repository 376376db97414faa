// The room: a floor that fades into the backdrop, soft light, and shadows.

import * as THREE from "three";

const BACKDROP = 0xe9ebef;
const SUN = new THREE.Vector3(0.36, 1, 0.52).normalize();

export class Studio extends THREE.Scene {
  #sun = new THREE.DirectionalLight(0xfff4e6, 2.3);
  #floor = floor();

  constructor() {
    super();
    this.background = new THREE.Color(BACKDROP);
    this.#sun.castShadow = true;
    this.#sun.shadow.mapSize.set(2048, 2048);
    const fill = new THREE.DirectionalLight(0xdfe8ff, 0.55);
    fill.position.set(-3, 1, 1.5);
    const rim = new THREE.DirectionalLight(0xffffff, 0.9);
    rim.position.set(0.5, 1.6, -3);
    this.add(this.#sun, this.#sun.target, fill, rim, new THREE.HemisphereLight(0xffffff, 0xb9b0a6, 1.35), this.#floor);
    this.light(new THREE.Sphere(new THREE.Vector3(0, 1, 0), 2));
  }

  /** Spend the shadow map on this sphere. */
  light({ center, radius }) {
    const { shadow } = this.#sun;
    this.#sun.target.position.copy(center);
    this.#sun.position.copy(center).addScaledVector(SUN, 3 * radius);
    const sides = { left: -radius, right: radius, top: radius, bottom: -radius };
    Object.assign(shadow.camera, sides, { near: radius, far: 7 * radius }).updateProjectionMatrix();
    Object.assign(shadow, { radius: 5, bias: -0.0003, normalBias: 0.004 * radius });
    this.#floor.position.set(center.x, 0, center.z);
    this.#floor.scale.setScalar(Math.max(3 * radius, 1));
  }

  set hasRoom(shown) {
    this.background = shown ? new THREE.Color(BACKDROP) : null;
    this.#floor.visible = shown;
  }
}

function floor() {
  const disc = new THREE.CircleGeometry(1, 48).rotateX(-Math.PI / 2);
  const shadows = new THREE.Mesh(disc, new THREE.ShadowMaterial({ color: 0x1b2540, opacity: 0.24, depthWrite: false }));
  shadows.material.onBeforeCompile = (shader) => {
    shader.fragmentShader = shader.fragmentShader.replace("#include <shadowmask_pars_fragment>", WIDE_SHADOW);
  };
  shadows.receiveShadow = true;
  const grid = new THREE.Mesh(disc, new THREE.ShaderMaterial({ ...GRID, transparent: true, depthWrite: false }));
  [grid.renderOrder, shadows.renderOrder] = [-2, -1];
  return new THREE.Group().add(grid, shadows);
}

// What falls on the floor comes from far, so its edge is wide: samples on a spiral, which each pixel turns its own way.
const WIDE_SHADOW = `
  float getShadowMask() {
    #if defined(USE_SHADOWMAP) && NUM_DIR_LIGHT_SHADOWS > 0
      vec3 at = vDirectionalShadowCoord[0].xyz / vDirectionalShadowCoord[0].w;
      if (any(greaterThan(abs(at - 0.5), vec3(0.5)))) return 1.0;
      float lit = 0.0, turn = 6.2832 * fract(dot(gl_FragCoord.xy, vec2(0.7549, 0.5698)));
      for (float k = 0.5; k < 20.0; k++) {
        vec2 way = vec2(cos(turn + 2.4 * k), sin(turn + 2.4 * k));
        lit += textureLod(directionalShadowMap[0], at + vec3(0.012 * pow(k / 20.0, 0.7) * way, 0.0), 0.0);
      }
      return lit / 20.0;
    #else
      return 1.0;
    #endif
  }`;

// A pool of light, with a line every half metre.
const GRID = {
  vertexShader: `
    varying vec2 world, local;
    void main() {
      local = position.xz;
      world = (modelMatrix * vec4(position, 1.0)).xz;
      gl_Position = projectionMatrix * modelViewMatrix * vec4(position, 1.0);
    }`,
  fragmentShader: `
    varying vec2 world, local;
    void main() {
      vec2 pixels = abs(fract(2.0 * world - 0.5) - 0.5) / fwidth(2.0 * world);
      float line = 1.0 - min(min(pixels.x, pixels.y), 1.0);
      gl_FragColor = vec4(mix(vec3(0.985), vec3(0.88, 0.895, 0.92), line), 1.0 - smoothstep(0.05, 0.9, length(local)));
    }`,
};
