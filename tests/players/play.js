// Plays files in three.js, and prints where things are. Arguments: the recipe's module, the times as JSON, the files.
import { readFileSync } from "node:fs";
import { pathToFileURL } from "node:url";
import { VRMAnimationLoaderPlugin } from "@pixiv/three-vrm-animation";
import { AnimationMixer, LoopOnce, Object3D, Texture } from "three";
import { BVHLoader } from "three/addons/loaders/BVHLoader.js";
import { GLTFLoader } from "three/addons/loaders/GLTFLoader.js";

const [recipe, times, ...paths] = process.argv.slice(2);
const { carrier } = await import(pathToFileURL(recipe));
const loader = new GLTFLoader()
  .register(() => ({ name: "no images without a browser", loadTexture: async () => new Texture() }))
  .register((parser) => new VRMAnimationLoaderPlugin(parser));

async function load(whole) {
  const [path, animation] = whole.split("#");
  if (path.endsWith(".bvh")) {
    const { skeleton, clip } = new BVHLoader().parse(readFileSync(path, "utf8"));
    return { root: skeleton.bones[0], clip, watched: Object.fromEntries(skeleton.bones.map((b) => [b.name, b])) };
  }
  const gltf = await loader.parseAsync(new Uint8Array(readFileSync(path)).buffer, "");
  const scene = { root: gltf.scene, clip: gltf.animations.find(({ name }) => !animation || name === animation), watched: {} };
  if (path.endsWith(".vrma")) {
    for (const bone of gltf.userData.vrmAnimations[0].humanoidTracks.rotation.keys()) {
      scene.watched[bone] = gltf.scene.getObjectByName(bone);
    }
    return scene;
  }
  gltf.scene.traverse((node) => (scene.watched[node.userData.hanim ?? node.userData.object] = node));
  scene.watched.prop = new Object3D();
  return { ...scene, carry: await carrier(gltf, { Box: scene.watched.prop }) };
}

const results = {};
for (const path of paths) {
  const { root, clip, watched, carry } = await load(path);
  const mixer = new AnimationMixer(root);
  mixer.clipAction(clip).setLoop(LoopOnce).play().clampWhenFinished = true;
  results[path] = {};
  for (const time of JSON.parse(times)) {
    mixer.setTime(time);
    carry?.(time);
    root.updateMatrixWorld(true);
    for (const [name, node] of Object.entries(watched)) {
      (results[path][name] ??= []).push(node.matrixWorld.clone().transpose().toArray());
    }
  }
}
console.log(JSON.stringify(results));
