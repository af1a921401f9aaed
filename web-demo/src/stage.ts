import * as THREE from 'three';
import { OrbitControls } from 'three/addons/controls/OrbitControls.js';

const HAZE = 0xebe4d8;
const FIELD_OF_VIEW = 36;

/** The renderer, camera, lights and floor, framed for an arena of a given radius. */
export class Stage {
  readonly scene = new THREE.Scene();
  readonly #camera: THREE.PerspectiveCamera;
  readonly #renderer: THREE.WebGLRenderer;
  readonly #controls: OrbitControls;

  /** `eye` is where the camera starts, in radii. */
  constructor(canvas: HTMLCanvasElement, radius: number, { eye = new THREE.Vector3(0, 1.2, 2.6), floor = true } = {}) {
    this.#renderer = new THREE.WebGLRenderer({ canvas, antialias: true });
    this.#renderer.toneMapping = THREE.NeutralToneMapping;
    this.#renderer.shadowMap.enabled = true;

    this.scene.background = new THREE.Color(HAZE);
    this.scene.fog = new THREE.Fog(HAZE, 3 * radius, 12 * radius);
    this.scene.add(new THREE.HemisphereLight(0xe4eeff, 0x8a7968, 1.7), createSun(radius));
    if (floor) this.scene.add(createFloor(12 * radius));

    this.#camera = new THREE.PerspectiveCamera(FIELD_OF_VIEW, 1, 0.05 * radius, 20 * radius);
    this.#camera.position.copy(eye).multiplyScalar(radius);
    this.#controls = new OrbitControls(this.#camera, canvas);
    this.#controls.target.set(0, 0.14 * radius, 0);
    this.#controls.enableDamping = true;
    this.#controls.enablePan = false;
    this.#controls.minDistance = radius;
    this.#controls.maxDistance = 5 * radius;
    this.#controls.maxPolarAngle = 0.47 * Math.PI;

    this.#resize();
    window.addEventListener('resize', () => this.#resize());
  }

  render(): void {
    this.#controls.update();
    this.#renderer.render(this.scene, this.#camera);
  }

  /** The ray from the camera through a point of the window. */
  rayThrough(x: number, y: number): THREE.Ray {
    const caster = new THREE.Raycaster();
    caster.setFromCamera(new THREE.Vector2((2 * x) / innerWidth - 1, 1 - (2 * y) / innerHeight), this.#camera);
    return caster.ray;
  }

  #resize(): void {
    this.#renderer.setPixelRatio(Math.min(devicePixelRatio, 2));
    this.#renderer.setSize(innerWidth, innerHeight, false);
    this.#camera.aspect = innerWidth / innerHeight;
    // A narrow window zooms out, to keep the pile's width in view.
    this.#camera.zoom = Math.min(1, this.#camera.aspect / 1.3);
    this.#camera.updateProjectionMatrix();
  }
}

function createSun(radius: number): THREE.DirectionalLight {
  const sun = new THREE.DirectionalLight(0xfff0dc, 2.8);
  sun.position.set(-2.4 * radius, 2.1 * radius, 1.3 * radius);
  sun.castShadow = true;
  sun.shadow.mapSize.set(2048, 2048);
  sun.shadow.radius = 2;
  sun.shadow.normalBias = 0.003 * radius;
  const reach = 1.6 * radius;
  Object.assign(sun.shadow.camera, { left: -reach, right: reach, bottom: -reach, top: reach, far: 8 * radius });
  return sun;
}

function createFloor(radius: number): THREE.Mesh {
  const geometry = new THREE.CircleGeometry(radius).rotateX(-Math.PI / 2);
  const floor = new THREE.Mesh(geometry, new THREE.MeshLambertMaterial({ color: 0xe0d9ce }));
  floor.receiveShadow = true;
  return floor;
}
