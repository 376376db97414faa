<annotated-object version="1">
  <name>Bowl</name>
  <model>bowl.glb</model>
  <mass>0.3</mass>
</annotated-object>
