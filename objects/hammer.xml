<annotated-object version="1">
  <name>Hammer</name>
  <model>hammer.glb</model>
  <mass>0.5</mass>
</annotated-object>
