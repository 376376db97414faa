<annotated-object version="1">
  <name>Wedge</name>
  <model>wedge.obj</model>
  <mass>0.25</mass>
  <grasp-port type="CYLINDRICAL">
    <name>middle</name>
    <position>0.02 0.03 0.02</position>
    <radius>0.02</radius>
    <length>0.06</length>
  </grasp-port>
</annotated-object>
