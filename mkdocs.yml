site_name: vhuman
site_dir: out/manual
strict: true
theme: readthedocs
hooks: [tools/manual_site.py]
validation: {omitted_files: warn, anchors: warn, unrecognized_links: warn}
nav:
  - index.md
  - Guides: [script-an-npc.md, your-own-assets.md, record-a-demonstration.md, replay-in-a-new-scene.md]
  - Reference: [command-line.md, python.md, formats.md, scenes.md, plans.md, behaviors.md]
  - Errands: [walking.md, movement.md, actions.md, two-hands.md, mechanisms.md, collisions.md]
  - Grasps: [objects.md, grasping.md, tools.md, grasp-database.md]
  - Characters: [human.md, rigs.md, rig-files.md, clips.md]
  - Showing it once: [recording.md, analysis.md, imitation.md]
  - Live: [games.md, stage.md, protocol.md]
  - Baked: [outputs.md, engines.md, batch.md]
  - Performing: [creatures.md, puppet.md, editing.md, pen.md]
  - The project: [architecture.md, performance.md, departures.md, changelog.md]
