<!-- Use puts the index finger on the port named trigger. The reluctances keep a grasp on the grip. -->
<annotated-object version="1">
  <name>Drill</name>
  <mass>0.8</mass>
  <grasp-port type="CYLINDRICAL">
    <name>grip</name>
    <position>0 0.1 0</position>
    <radius>0.019</radius>
    <length>0.14</length>
  </grasp-port>
  <grasp-port type="BOX">
    <name>trigger</name>
    <position>0 0.136 0.022</position>
    <size>0.014 0.028 0.02</size>
    <reluctance>30</reluctance>
  </grasp-port>
  <grasp-port type="CYLINDRICAL">
    <name>motor</name>
    <position>0 0.183 0.02</position>
    <axis>0 0 1</axis>
    <radius>0.027</radius>
    <length>0.13</length>
    <reluctance>8</reluctance>
  </grasp-port>
  <grasp-port type="CYLINDRICAL">
    <name>chuck</name>
    <position>0 0.183 0.1</position>
    <axis>0 0 1</axis>
    <radius>0.014</radius>
    <length>0.05</length>
    <reluctance>30</reluctance>
  </grasp-port>
  <grasp-port type="BOX">
    <name>battery</name>
    <position>0 0.018 0.015</position>
    <size>0.065 0.036 0.1</size>
    <reluctance>30</reluctance>
  </grasp-port>
</annotated-object>
