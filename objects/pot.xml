<annotated-object version="1">
  <name>Pot</name>
  <model>pot.glb</model>
  <mass>1.5</mass>
</annotated-object>
