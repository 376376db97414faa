# Shifts the first loose object, has it picked up, and draws the scene as sticks and boxes.
# Arguments: --url=ws://HOST:PORT/ws, and --once to quit when the task has ended.
extends Spatial

var _character
var _object
var _parents = {}  # of each character's joints, by its node
var _sticks = ImmediateGeometry.new()
var _has_asked = false


func _ready():
	for argument in OS.get_cmdline_args():
		if argument.begins_with("--url="):
			$Stage.url = argument.trim_prefix("--url=")
	add_child(_sticks)
	for kind in ["model_added", "posed", "happened", "refused"]:
		$Stage.connect(kind, self, "_on_" + kind)


func _on_model_added(node, facts):
	if facts.kind == "character":
		_character = _character if _character else facts.name
		_parents[node] = facts.parents
		return
	var low = Vector3(facts.bounds[0][0], facts.bounds[0][1], facts.bounds[0][2])
	var high = Vector3(facts.bounds[1][0], facts.bounds[1][1], facts.bounds[1][2])
	var box = MeshInstance.new()
	box.mesh = CubeMesh.new()
	box.mesh.size = high - low
	box.translation = (low + high) / 2
	node.add_child(box)
	if not facts.fixed and not _object:
		_object = facts.name


func _on_posed():
	if _character and _object and not _has_asked:
		_has_asked = true
		var place = $Stage.model(_object).transform
		place.origin.x += 0.05
		$Stage.move(_object, place)
		$Stage.run(_character, "pick-up", {"object": _object})
	_sticks.clear()
	_sticks.begin(Mesh.PRIMITIVE_LINES)
	for node in $Stage.get_children():
		var parents = _parents.get(node, [])
		for k in parents.size():
			if parents[k] >= 0:
				_sticks.add_vertex(node.get_child(k).translation)
				_sticks.add_vertex(node.get_child(parents[k]).translation)
	_sticks.end()


func _on_happened(event):
	if event.kind in ["success", "failure"]:
		var at = $Stage.model(_object).translation
		var wrist = $Stage.model(_character).get_node("r_wrist").translation
		print("%s: %s is at a height of %.2f m, %.2f m from the right wrist" % [event.kind, _object, at.y, at.distance_to(wrist)])
		if "--once" in OS.get_cmdline_args():
			get_tree().quit()


func _on_refused(reason):
	printerr(reason)
	get_tree().quit(1)
