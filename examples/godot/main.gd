## Shifts the first loose object, has it picked up, and draws the scene as sticks and boxes.
## Arguments, after "--": --url=ws://HOST:PORT/ws, and --once to quit when the task has ended.
extends Node3D

const Stage := preload("res://vhuman_stage.gd")

var _character := ""
var _object := ""
var _parents := {}  # of each character's joints, by its node
var _sticks := ImmediateMesh.new()
var _has_asked := false

@onready var _stage: Stage = $Stage


func _ready() -> void:
	for argument in OS.get_cmdline_user_args():
		if argument.begins_with("--url="):
			_stage.url = argument.trim_prefix("--url=")
	var drawn := MeshInstance3D.new()
	drawn.mesh = _sticks
	add_child(drawn)
	_stage.model_added.connect(_on_model_added)
	_stage.posed.connect(_on_posed)
	_stage.happened.connect(_on_happened)
	_stage.refused.connect(_on_refused)


func _on_model_added(node: Node3D, facts: Dictionary) -> void:
	if facts["kind"] == "character":
		if _character.is_empty():
			_character = facts["name"]
		_parents[node] = facts["parents"]
		return
	var low := Vector3(facts["bounds"][0][0], facts["bounds"][0][1], facts["bounds"][0][2])
	var high := Vector3(facts["bounds"][1][0], facts["bounds"][1][1], facts["bounds"][1][2])
	var shape := BoxMesh.new()
	var box := MeshInstance3D.new()
	shape.size = high - low
	box.mesh = shape
	box.position = (low + high) / 2
	node.add_child(box)
	if not facts["fixed"] and _object.is_empty():
		_object = facts["name"]


func _on_posed() -> void:
	if _character.is_empty():
		return
	if not (_object.is_empty() or _has_asked):
		_has_asked = true
		_stage.move(_object, _stage.model(_object).transform.translated(Vector3(0.05, 0, 0)))
		_stage.run(_character, "pick-up", {"object": _object})
	_sticks.clear_surfaces()
	_sticks.surface_begin(Mesh.PRIMITIVE_LINES)
	for node in _stage.get_children():
		var parents: Array = _parents.get(node, [])
		for k in parents.size():
			if parents[k] >= 0:
				_sticks.surface_add_vertex((node.get_child(k) as Node3D).position)
				_sticks.surface_add_vertex((node.get_child(int(parents[k])) as Node3D).position)
	_sticks.surface_end()


func _on_happened(event: Dictionary) -> void:
	if event["kind"] in ["success", "failure"]:
		var height := _stage.model(_object).position.y
		print("%s: %s is at a height of %.2f m" % [event["kind"], _object, height])
		if "--once" in OS.get_cmdline_user_args():
			get_tree().quit()


func _on_refused(reason: String) -> void:
	printerr(reason)
	get_tree().quit(1)
