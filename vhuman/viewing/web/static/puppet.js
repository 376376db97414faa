// One model on the stage: a GLB whose nodes are posed, in the world, by the stream.

import * as THREE from "three";
import { GLTFLoader } from "./three/loaders/GLTFLoader.js";

const [position, rotation, scale] = [new THREE.Vector3(), new THREE.Quaternion(), new THREE.Vector3()];

/** Load a GLB from its address or its bytes, and make it fit for the studio. */
export async function loadGlb(source) {
  const loader = new GLTFLoader();
  const gltf = await (typeof source === "string" ? loader.loadAsync(source) : loader.parseAsync(source, ""));
  gltf.scene.traverse((node) => {
    if (!node.isMesh) return;
    node.castShadow = node.receiveShadow = true;
    node.frustumCulled = false;
    if (node.material.map) node.material.map.anisotropy = 4;
    if (node.material.metalness > 0.4) node.material.metalness = 0.4; // the studio has lamps, but nothing to mirror
  });
  return gltf;
}

export class Puppet {
  root = new THREE.Group();
  transforms = [];
  #riders = [];
  #numbers = [];

  /** `facts` is the model's entry in the scene message. */
  constructor(facts) {
    this.facts = facts;
    this.root.visible = false;
    this.root.userData.puppet = this;
  }

  async load() {
    const { scene, parser } = await loadGlb(this.facts.url);
    const nodes = await parser.getDependencies("node");
    const follow = (this.facts.joints.length && parser.json.extras?.follow) || nodes.map((_, k) => [k, k]);
    for (const [node, joint, offset] of follow) {
      nodes[node].matrixAutoUpdate = nodes[node].matrixWorldAutoUpdate = false;
      this.#riders.push([nodes[node], joint, offset ? new THREE.Matrix4().fromArray(offset) : new THREE.Matrix4()]);
    }
    this.root.add(scene);
    this.#move();
  }

  /** Returns whether anything has changed. With no numbers, it is hidden. */
  pose(numbers = []) {
    if (numbers.length === this.#numbers.length && numbers.every((n, k) => n === this.#numbers[k])) return false;
    const { stride } = this.facts;
    this.#numbers = numbers;
    this.root.visible = numbers.length > 0;
    for (let at = 0, k = 0; at < numbers.length; at += stride, k++) {
      position.fromArray(numbers, at);
      rotation.fromArray(numbers, at + 3).normalize();
      if (stride === 10) scale.fromArray(numbers, at + 7);
      else scale.setScalar(1);
      (this.transforms[k] ??= new THREE.Matrix4()).compose(position, rotation, scale);
    }
    this.#move();
    return true;
  }

  /** Where a named joint is, if there is one. */
  joint(name) {
    const transform = this.transforms[this.facts.joints.indexOf(name)];
    return transform && new THREE.Vector3().setFromMatrixPosition(transform);
  }

  /** A box around it, in the world. A skinned model's is that of its joints, which is quick. */
  box() {
    const box = new THREE.Box3();
    if (!this.root.visible) return box;
    if (this.facts.bounds) return box.setFromArray(this.facts.bounds.flat()).applyMatrix4(this.transforms[0]);
    const bones = this.#riders.filter(([node]) => node.isBone).map(([node]) => node.matrixWorld);
    if (!bones.length) return box.setFromObject(this.root);
    for (const bone of bones) box.expandByPoint(position.setFromMatrixPosition(bone));
    return box.expandByScalar(0.06 * box.getSize(scale).length());
  }

  dispose() {
    this.root.removeFromParent();
    this.root.traverse(({ geometry, material, skeleton }) => {
      const textures = Object.values(material ?? {}).filter((value) => value?.isTexture);
      for (const part of [geometry, skeleton, material, ...textures]) part?.dispose?.();
    });
  }

  #move() {
    for (const [node, joint, offset] of this.#riders) {
      if (this.transforms[joint]) node.matrixWorld.multiplyMatrices(this.transforms[joint], offset);
    }
  }
}
