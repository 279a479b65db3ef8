// A turning plastic coil with a ground shadow, like fxd's default hose. The body of a function of the side.
const [side] = arguments;
const TURNS = 4;

class Helix extends THREE.Curve {
    getPoint(t, point = new THREE.Vector3()) {
        const angle = 2 * Math.PI * TURNS * t;
        return point.set(Math.cos(angle), 2 * t - 1, -Math.sin(angle));
    }
}

const renderer = new THREE.WebGLRenderer({ antialias: true, alpha: true });
renderer.setSize(side, side);
renderer.shadowMap.enabled = true;

const hose = new THREE.Mesh(new THREE.TubeGeometry(new Helix(), 64 * TURNS, 0.17, 20),
    new THREE.MeshStandardMaterial({ color: 0xe8432e, roughness: 0.3 }));
hose.castShadow = true;

const ground = new THREE.Mesh(new THREE.PlaneGeometry(3.6, 3.6), new THREE.ShadowMaterial({ opacity: 0.25 }));
ground.rotation.x = -Math.PI / 2;
ground.position.y = -1.17;
ground.receiveShadow = true;

const sun = new THREE.DirectionalLight(0xffffff, 2);
sun.position.set(-1, 8, 2);
sun.castShadow = true;

const scene = new THREE.Scene().add(hose, ground, sun, new THREE.HemisphereLight(0xffffff, 0x555555, 1.5));
const camera = new THREE.PerspectiveCamera(28, 1, 1, 20);
camera.position.set(0, 2.6, 7.2);
camera.lookAt(0, -0.1, 0);

// Leaves the frames in `pictures`, and returns the milliseconds taken.
window.film = count => {
    const began = performance.now();
    window.pictures = Array.from({ length: count }, (_, index) => {
        hose.rotation.y = 2 * Math.PI * index / count;
        renderer.render(scene, camera);
        return renderer.domElement.toDataURL('image/png');
    });
    return performance.now() - began;
};
