// Rows come loose from the top down; their pixels rise, spread and fade.
shader_type particles;
render_mode disable_velocity, disable_force;

uniform sampler2D picture;
uniform int side;
uniform float progress;

const float LIFE = 0.35;

float chance(vec2 seed) {
	return fract(sin(dot(seed, vec2(12.9898, 78.233))) * 43758.5453);
}

void vertex() {
	vec2 home = (vec2(float(INDEX % side), float(INDEX / side)) + 0.5) / float(side);
	float age = clamp((progress - home.y * (1.0 - LIFE)) / LIFE, 0.0, 1.0);
	vec2 flight = vec2(0.2 * (chance(home) - 0.5), -0.05 - 0.2 * chance(home.yx));
	TRANSFORM = mat4(1.0);
	TRANSFORM[3].xy = (home + flight * age) * float(side);
	COLOR = textureLod(picture, home, 0.0) * vec4(1.0, 1.0, 1.0, 1.0 - age);
}
