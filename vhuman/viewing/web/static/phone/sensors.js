// The phone's motion and orientation. Safari and others differ in sign, which the stage works out from gravity.

const xyz = (vector) => (vector?.x == null ? null : [vector.x, vector.y, vector.z].map((value) => +value.toFixed(3)));

export class Sensors {
  /** The newest reading: `time`, `total`, and where the phone has them `acceleration` and `angles`. */
  latest = null;
  onreading = () => {};
  #angles = null;

  /** Call it from a tap, which iOS needs before it asks the user. */
  async start() {
    if (this.latest) return;
    if (!window.DeviceMotionEvent) throw new Error("This page has no sensors. Serve with --host, and open it on a phone.");
    const asked = [window.DeviceMotionEvent, window.DeviceOrientationEvent].map((kind) => kind?.requestPermission?.());
    if ((await Promise.all(asked))[0] === "denied") throw new Error("Motion is not allowed. Allow it in the browser's settings.");
    window.ondeviceorientation = ({ alpha, beta, gamma }) => {
      this.#angles = alpha === null ? null : [alpha, beta, gamma].map((value) => +value.toFixed(2));
    };
    window.ondevicemotion = (event) => {
      const total = xyz(event.accelerationIncludingGravity);
      if (!total) return;
      const time = +(event.timeStamp / 1000).toFixed(4);
      this.onreading((this.latest = { time, total, acceleration: xyz(event.acceleration), angles: this.#angles }));
    };
    for (let waited = 0; !this.latest; waited += 100) {
      if (waited > 2500) throw new Error("No motion is sensed. Open this page on a phone, and allow its sensors.");
      await new Promise((go) => setTimeout(go, 100));
    }
  }
}
