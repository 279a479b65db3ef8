# Turns source.png into one particle a pixel, saves $FRAMES frames, and prints the time that they took.
extends SceneTree

const WARM_UP_FRAMES = 2


func add_particles():
	var image = Image.new()
	image.load(ProjectSettings.globalize_path("res://source.png"))
	var texture = ImageTexture.new()
	texture.create_from_image(image, 0)

	var material = ShaderMaterial.new()
	material.shader = load("res://undertale.shader")
	material.set_shader_param("picture", texture)
	material.set_shader_param("side", image.get_width())

	var particles = Particles2D.new()
	particles.amount = image.get_width() * image.get_height()
	particles.lifetime = 600
	particles.explosiveness = 1
	particles.visibility_rect = Rect2(Vector2.ZERO, image.get_size())
	particles.process_material = material
	get_root().add_child(particles)
	return material


func _initialize():
	get_root().transparent_bg = true
	var material = add_particles()
	for _frame in WARM_UP_FRAMES:
		yield(VisualServer, "frame_post_draw")

	var count = int(OS.get_environment("FRAMES"))
	var began = OS.get_ticks_msec()
	for frame in count:
		material.set_shader_param("progress", frame / (count - 1.0))
		yield(VisualServer, "frame_post_draw")
		var image = get_root().get_texture().get_data()
		image.flip_y()
		image.save_png("res://frame_%02d.png" % frame)
	print("milliseconds: ", OS.get_ticks_msec() - began)
	quit()
