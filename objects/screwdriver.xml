<annotated-object version="1">
  <name>Screwdriver</name>
  <model>screwdriver.glb</model>
  <mass>0.1</mass>
</annotated-object>
