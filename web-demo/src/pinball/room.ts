import * as THREE from 'three';
import { RoomEnvironment } from 'three/addons/environments/RoomEnvironment.js';
import { CABINET, MIDDLE } from './plan.ts';

const TARGET = new THREE.Vector3(MIDDLE[0], 0, MIDDLE[1]);
const BORDER = 0.035;
const CORNERS = [CABINET.left - BORDER, CABINET.right + BORDER].flatMap((x) =>
  [CABINET.top - BORDER, CABINET.bottom + BORDER].map((z) => new THREE.Vector3(x, CABINET.glass, z)),
);
/** Pixels that the score takes above the table and the buttons below it, in an upright window. */
const ABOVE = 72;
const BELOW = 160;

/** The renderer, camera and lights. The page's background shows through. */
export class Room {
  readonly scene = new THREE.Scene();
  readonly #camera = new THREE.PerspectiveCamera(30, 1, 0.3, 20);
  readonly #renderer: THREE.WebGLRenderer;

  constructor(canvas: HTMLCanvasElement) {
    this.#renderer = new THREE.WebGLRenderer({ canvas, antialias: true, alpha: true });
    this.#renderer.toneMapping = THREE.NeutralToneMapping;
    this.#renderer.shadowMap.enabled = true;

    // Steel looks like steel only with something to reflect.
    const generator = new THREE.PMREMGenerator(this.#renderer);
    this.scene.environment = generator.fromScene(new RoomEnvironment(), 0.03, 0.1, 100, { size: 64 }).texture;
    this.scene.environmentIntensity = 0.45;
    generator.dispose();

    const lamp = new THREE.DirectionalLight(0xfff0dc, 2.2);
    lamp.position.set(-0.8, 1.2, -0.25);
    lamp.castShadow = true;
    lamp.shadow.mapSize.set(2048, 2048);
    lamp.shadow.radius = 3;
    lamp.shadow.normalBias = 0.001;
    Object.assign(lamp.shadow.camera, { left: -0.7, right: 0.7, bottom: -0.5, top: 0.5, near: 0.8, far: 2.2 });
    this.scene.add(lamp);

    this.#resize();
    window.addEventListener('resize', () => this.#resize());
  }

  /** Dimmed, the table lets lines that are drawn over it stand out. */
  render(dimmed: boolean): void {
    this.#renderer.toneMappingExposure = dimmed ? 0.2 : 1;
    this.#renderer.render(this.scene, this.#camera);
  }

  /** Backs the camera away until the cabinet fits. An upright window looks down more steeply, to use its height. */
  #resize(): void {
    this.#renderer.setPixelRatio(Math.min(devicePixelRatio, 2));
    this.#renderer.setSize(innerWidth, innerHeight, false);
    const camera = this.#camera;
    camera.aspect = innerWidth / innerHeight;
    camera.clearViewOffset();
    const upright = camera.aspect <= 1;
    const height = upright ? 2 - (2 * (ABOVE + BELOW)) / innerHeight : 1.92;
    const outline = new THREE.Box3();
    for (let distance = 1; distance < 10; distance *= 1.01) {
      camera.position.setFromSphericalCoords(distance, upright ? 0.4 : 0.72, 0).add(TARGET);
      camera.lookAt(TARGET);
      camera.updateMatrixWorld();
      outline.setFromPoints(CORNERS.map((corner) => corner.clone().project(camera)));
      if (outline.max.x < 1 && outline.max.y - outline.min.y < height) break;
    }
    // The near end looks larger, which would leave the table low in the window.
    const drop = (-innerHeight * (outline.min.y + outline.max.y)) / 4 + (upright ? (BELOW - ABOVE) / 2 : 0);
    camera.setViewOffset(innerWidth, innerHeight, 0, drop, innerWidth, innerHeight);
  }
}
