## A client of `vhuman serve`, for Godot 4. It keeps a child for each character and object, and a
## grandchild for each joint. Godot's axes and units are the protocol's, so nothing is converted.
extends Node3D

signal model_added(node: Node3D, facts: Dictionary)
signal posed
signal happened(event: Dictionary)
signal refused(reason: String)

const VERSION := 1
const BUFFER_BYTES := 1 << 22

@export var url := "ws://127.0.0.1:8750/ws"

var _socket := WebSocketPeer.new()
var _models := {}  # name: [node, facts]
var _wait := 0.0  # seconds until it connects


func _ready() -> void:
	_socket.inbound_buffer_size = BUFFER_BYTES


func _process(delta: float) -> void:
	_socket.poll()
	if _socket.get_ready_state() == WebSocketPeer.STATE_CLOSED:
		_wait -= delta
		if _wait <= 0:
			_wait = 1.0
			_socket.connect_to_url(url)
		return
	while _socket.get_available_packet_count() > 0:
		_receive(JSON.parse_string(_socket.get_packet().get_string_from_utf8()))


func run(character: String, plan: String, params := {}) -> void:
	send({"type": "run", "character": character, "plan": plan, "params": params})


func move(object: String, place: Transform3D) -> void:
	var at := place.origin
	var turn := place.basis.get_rotation_quaternion()
	var message := {"type": "move", "name": object, "position": [at.x, at.y, at.z]}
	message["rotation"] = [turn.x, turn.y, turn.z, turn.w]
	send(message)


func send(message: Dictionary) -> void:
	_socket.send_text(JSON.stringify(message))


func model(title: String) -> Node3D:
	return _models[title][0]


func _receive(message: Dictionary) -> void:
	match message["type"]:
		"hello":
			if int(message["version"]) != VERSION:
				refused.emit("the stage speaks version %d of the protocol" % message["version"])
		"scene":
			_recast(message["models"])
		"poses":
			_pose(message["poses"])
		"event":
			happened.emit(message)
		"reply":
			if not message["ok"]:
				refused.emit(message["error"])


func _recast(models: Array) -> void:
	var old := _models
	_models = {}
	for facts in models:
		var title: String = facts["name"]
		if title in old and old[title][1]["url"] == facts["url"]:
			_models[title] = old[title]
			old.erase(title)
		elif facts["kind"] != "model":
			_add(facts)
	for entry in old.values():
		entry[0].queue_free()


func _add(facts: Dictionary) -> void:
	var node := Node3D.new()
	for joint in facts["joints"]:
		var child := Node3D.new()
		child.name = joint
		node.add_child(child)
	add_child(node)
	_models[facts["name"]] = [node, facts]
	model_added.emit(node, facts)


func _pose(poses: Dictionary) -> void:
	for title in _models:
		if title in poses:
			var count: int = _models[title][1]["joints"].size()
			for k in count:
				(model(title).get_child(k) as Node3D).transform = _transform_at(poses[title], 7 * k)
			if count == 0:
				model(title).transform = _transform_at(poses[title], 0)
	posed.emit()


func _transform_at(values: Array, k: int) -> Transform3D:
	var turn := Quaternion(values[k + 3], values[k + 4], values[k + 5], values[k + 6])
	return Transform3D(Basis(turn.normalized()), Vector3(values[k], values[k + 1], values[k + 2]))
