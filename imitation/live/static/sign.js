// A sign in the headset's room, with the state of the recording and one button to touch with a fingertip.

import * as THREE from "three";

const [WIDTH, HEIGHT] = [0.3, 0.15]; // metres
const DEPTH = 0.03; // within which a fingertip presses

export class Sign extends THREE.Group {
  #canvas = Object.assign(document.createElement("canvas"), { width: 768, height: 384 });
  #texture = Object.assign(new THREE.CanvasTexture(this.#canvas), { colorSpace: THREE.SRGBColorSpace });
  #board;
  #tips;
  #wasTouched = true;
  #words = "";

  constructor() {
    super();
    const look = new THREE.MeshBasicMaterial({ map: this.#texture, transparent: true, toneMapped: false });
    this.#board = new THREE.Mesh(new THREE.PlaneGeometry(WIDTH, HEIGHT), look);
    this.#board.position.set(-0.36, 1.38, -0.42);
    this.#board.lookAt(0, 1.6, 0);
    this.#board.updateMatrix();
    const dot = [new THREE.SphereGeometry(0.007), new THREE.MeshBasicMaterial({ color: 0xd9480f })];
    this.#tips = [new THREE.Mesh(...dot), new THREE.Mesh(...dot)];
    this.add(this.#board, ...this.#tips);
  }

  write(text, label) {
    if (this.#words === (this.#words = text + label)) return;
    const pen = this.#canvas.getContext("2d");
    const box = (color, ...area) => {
      pen.fillStyle = color;
      pen.beginPath();
      pen.roundRect(...area, 32);
      pen.fill();
    };
    box("#fff", 0, 0, 768, 384);
    box("#d9480f", 32, 192, 704, 160);
    Object.assign(pen, { textAlign: "center", textBaseline: "middle", font: "600 64px sans-serif", fillStyle: "#fff" });
    pen.fillText(label, 384, 274);
    Object.assign(pen, { font: "42px sans-serif", fillStyle: "#1b2130" });
    pen.fillText(text, 384, 100, 704);
    this.#texture.needsUpdate = true;
  }

  /** Has a fingertip just come to the button? The tips are in the room's space, and are drawn if `areMarked`. */
  isPressed(tips, areMarked) {
    this.#tips.forEach((dot, k) => (dot.visible = areMarked && k < tips.length) && dot.position.fromArray(tips[k]));
    const inward = this.#board.matrix.clone().invert();
    const isTouched = tips.some((tip) => {
      const { x, y, z } = new THREE.Vector3().fromArray(tip).applyMatrix4(inward);
      const slack = this.#wasTouched ? 0.04 : 0; // a trembling finger presses once
      return Math.abs(x) < WIDTH / 2 + slack && Math.abs(y + HEIGHT / 4) < HEIGHT / 4 + slack && Math.abs(z) < DEPTH + slack;
    });
    const isNew = isTouched && !this.#wasTouched;
    this.#wasTouched = isTouched;
    return isNew;
  }
}
