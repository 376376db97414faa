<annotated-object version="1">
  <name>Pen</name>
  <model>pen.glb</model>
  <mass>0.015</mass>
</annotated-object>
