// The hands' sensors, which light while they touch, and the points at which skin holds an object.

import * as THREE from "three";

const BALL = new THREE.SphereGeometry(1, 14, 10);
const paint = (color, opacity) =>
  new THREE.MeshBasicMaterial({ color, opacity, transparent: true, depthTest: false, toneMapped: false });
const [IDLE, TOUCHING, CONTACT] = [paint(0x3b82f6, 0.28), paint(0x12c95b, 0.85), paint(0xffd500, 1)];

export class Touches {
  sensors = new THREE.Group();
  contacts = new THREE.Group();

  constructor({ cast, view }) {
    this.sensors.visible = this.contacts.visible = false;
    view.scene.add(this.sensors, this.contacts);
    view.before.push(() => {
      if (this.sensors.visible) arrange(this.sensors, sensorsOf(cast));
      if (this.contacts.visible) arrange(this.contacts, contactsOf(cast));
    });
  }
}

function sensorsOf(cast) {
  const characters = cast.ofKind("character").filter(({ root }) => root.visible);
  return characters.flatMap(({ facts, transforms }) =>
    facts.sensors.map(({ joint, centre, radius }, k) => {
      const material = cast.shown.touching[facts.name]?.includes(k) ? TOUCHING : IDLE;
      return { point: centre, frame: transforms[joint], radius, material };
    }),
  );
}

function contactsOf(cast) {
  return cast.shown.holds.flatMap(({ object, contacts }) => {
    const frame = cast.puppets.get(object)?.transforms[0];
    return frame ? contacts.map((point) => ({ point, frame, radius: 0.0028, material: CONTACT })) : [];
  });
}

function arrange(group, balls) {
  while (group.children.length < balls.length) group.add(Object.assign(new THREE.Mesh(BALL), { renderOrder: 2 }));
  group.children.forEach((mesh, k) => {
    mesh.visible = k < balls.length;
    if (!mesh.visible) return;
    const { point, frame, radius, material } = balls[k];
    mesh.position.fromArray(point).applyMatrix4(frame);
    mesh.scale.setScalar(radius);
    mesh.material = material;
  });
}
