<annotated-object version="1">
  <name>Spoon</name>
  <model>spoon.glb</model>
  <mass>0.03</mass>
</annotated-object>
