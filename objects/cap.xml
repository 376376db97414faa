<annotated-object version="1">
  <name>Cap</name>
  <model>cap.glb</model>
  <mass>0.005</mass>
</annotated-object>
