# A client of `vhuman serve`, for Godot 3. It keeps a child for each character and object, and a grandchild for each
# joint. Godot's axes and units are the protocol's, so nothing is converted.
extends Spatial

signal model_added(node, facts)
signal posed
signal happened(event)
signal refused(reason)

const VERSION = 1

export var url = "ws://127.0.0.1:8750/ws"

var _socket = WebSocketClient.new()
var _models = {}  # name: [node, facts]
var _wait = 0.0  # seconds until it connects


func run(character, plan, params = {}):
	send({"type": "run", "character": character, "plan": plan, "params": params})


func move(object, place):
	var at = place.origin
	var turn = place.basis.get_rotation_quat()
	send({"type": "move", "name": object, "position": [at.x, at.y, at.z], "rotation": [turn.x, turn.y, turn.z, turn.w]})


func send(message):
	_socket.get_peer(1).set_write_mode(WebSocketPeer.WRITE_MODE_TEXT)
	_socket.get_peer(1).put_packet(to_json(message).to_utf8())


func model(name):
	return _models[name][0]


func _ready():
	_socket.connect("data_received", self, "_receive")


func _process(delta):
	if _socket.get_connection_status() != NetworkedMultiplayerPeer.CONNECTION_DISCONNECTED:
		_socket.poll()
		return
	_wait -= delta
	if _wait <= 0:
		_wait = 1.0
		_socket.connect_to_url(url)


func _receive():
	var message = parse_json(_socket.get_peer(1).get_packet().get_string_from_utf8())
	match message.type:
		"hello":
			if message.version != VERSION:
				emit_signal("refused", "the stage speaks version %d of the protocol" % message.version)
		"scene":
			_recast(message.models)
		"poses":
			_pose(message.poses)
		"event":
			emit_signal("happened", message)
		"reply":
			if not message.ok:
				emit_signal("refused", message.error)


func _recast(models):
	var old = _models
	_models = {}
	for facts in models:
		if facts.name in old and old[facts.name][1].url == facts.url:
			_models[facts.name] = old[facts.name]
			old.erase(facts.name)
		elif facts.kind != "model":
			_add(facts)
	for entry in old.values():
		entry[0].queue_free()


func _add(facts):
	var node = Spatial.new()
	for joint in facts.joints:
		var child = Spatial.new()
		child.name = joint
		node.add_child(child)
	add_child(node)
	_models[facts.name] = [node, facts]
	emit_signal("model_added", node, facts)


func _pose(poses):
	for name in _models:
		if name in poses:
			var count = _models[name][1].joints.size()
			for k in count:
				model(name).get_child(k).transform = _transform_at(poses[name], 7 * k)
			if count == 0:
				model(name).transform = _transform_at(poses[name], 0)
	emit_signal("posed")


func _transform_at(values, k):
	var turn = Quat(values[k + 3], values[k + 4], values[k + 5], values[k + 6]).normalized()
	return Transform(Basis(turn), Vector3(values[k], values[k + 1], values[k + 2]))
