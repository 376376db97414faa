<annotated-object version="1">
  <name>Knife</name>
  <model>knife.glb</model>
  <mass>0.15</mass>
</annotated-object>
