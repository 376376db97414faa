// Demonstrating before a webcam, through the user's own copy of MediaPipe. Only landmarks leave the page.

import { el } from "stage/dom.js";

export class Webcam {
  video = el("video.mirror", { hidden: true, muted: true, playsInline: true });
  #app;
  #lesson;
  #landmarker;

  constructor(app, lesson) {
    [this.#app, this.#lesson] = [app, lesson];
  }

  async start() {
    const toast = this.#app.say("Loading MediaPipe…", false, 0);
    this.#landmarker ??= await load().finally(() => toast.remove());
    toast.remove();
    this.video.srcObject = await navigator.mediaDevices.getUserMedia({ video: { width: 640 } }).catch(({ message }) => {
      throw new Error(`The camera did not open (${message}). Allow it for this page.`);
    });
    this.video.hidden = false;
    await this.video.play();
    await this.#lesson.start();
    this.#look();
  }

  #look() {
    const { video } = this;
    if (!this.#lesson.isMine) {
      for (const track of video.srcObject.getTracks()) track.stop();
      video.hidden = true;
      return;
    }
    const now = performance.now();
    const { landmarks, worldLandmarks, handedness } = this.#landmarker.detectForVideo(video, now);
    const message = { type: "hands", time: now / 1000, aspect: video.videoWidth / video.videoHeight };
    handedness.forEach(([{ categoryName }], hand) => {
      const rows = worldLandmarks[hand].map(({ x, y, z }, k) => [x, y, z, landmarks[hand][k].x, landmarks[hand][k].y]);
      message[categoryName.toLowerCase()] = rows; // the picture is not mirrored, so the side is the user's own
    });
    this.#app.link.send(message);
    setTimeout(() => this.#look(), Math.max(now + 1000 / 30 - performance.now(), 4));
  }
}

async function load() {
  try {
    const { FilesetResolver, HandLandmarker } = await import("/mediapipe/vision_bundle.mjs");
    const baseOptions = { modelAssetPath: "/mediapipe/hand_landmarker.task" };
    const files = await FilesetResolver.forVisionTasks("/mediapipe/wasm");
    return await HandLandmarker.createFromOptions(files, { baseOptions, runningMode: "VIDEO", numHands: 2 });
  } catch (error) {
    throw new Error(`MediaPipe did not load (${`${error.message ?? error}`.split("\n")[0]}). Check the --mediapipe folder.`);
  }
}
