<robot name="chest">
  <material name="body">
    <color rgba="0.86 0.85 0.8 1"/>
  </material>
  <material name="front">
    <color rgba="0.36 0.52 0.56 1"/>
  </material>
  <material name="steel">
    <color rgba="0.3 0.3 0.32 1"/>
  </material>
  <material name="wood">
    <color rgba="0.7 0.55 0.38 1"/>
  </material>
  <link name="frame">
    <visual name="shelf">
      <origin xyz="0.009 0 0.009" rpy="0 0 0"/>
      <geometry>
        <box size="0.242 0.364 0.018"/>
      </geometry>
      <material name="body"/>
    </visual>
    <visual name="side">
      <origin xyz="0 -0.191 0.08" rpy="0 0 0"/>
      <geometry>
        <box size="0.26 0.018 0.16"/>
      </geometry>
      <material name="body"/>
    </visual>
    <visual name="side">
      <origin xyz="0 0.191 0.08" rpy="0 0 0"/>
      <geometry>
        <box size="0.26 0.018 0.16"/>
      </geometry>
      <material name="body"/>
    </visual>
    <visual name="back">
      <origin xyz="-0.121 0 0.08" rpy="0 0 0"/>
      <geometry>
        <box size="0.018 0.4 0.16"/>
      </geometry>
      <material name="body"/>
    </visual>
    <visual name="front">
      <origin xyz="0.121 0 0.08" rpy="0 0 0"/>
      <geometry>
        <box size="0.018 0.4 0.16"/>
      </geometry>
      <material name="body"/>
    </visual>
  </link>
  <joint name="lid-joint" type="revolute">
    <parent link="frame"/>
    <child link="lid"/>
    <origin xyz="-0.13 0 0.162"/>
    <axis xyz="0 -1 0"/>
    <limit lower="0" upper="1.3" effort="50" velocity="1"/>
  </joint>
  <link name="lid">
    <visual name="panel">
      <origin xyz="0.13 0 0.009" rpy="0 0 0"/>
      <geometry>
        <box size="0.26 0.4 0.018"/>
      </geometry>
      <material name="front"/>
    </visual>
    <visual name="handle">
      <origin xyz="0.326 0 0.009" rpy="1.570796 0 0"/>
      <geometry>
        <cylinder radius="0.011" length="0.22"/>
      </geometry>
      <material name="steel"/>
    </visual>
    <visual name="post">
      <origin xyz="0.288 -0.1 0.009" rpy="0 1.570796 0"/>
      <geometry>
        <cylinder radius="0.005" length="0.056"/>
      </geometry>
      <material name="steel"/>
    </visual>
    <visual name="post">
      <origin xyz="0.288 0.1 0.009" rpy="0 1.570796 0"/>
      <geometry>
        <cylinder radius="0.005" length="0.056"/>
      </geometry>
      <material name="steel"/>
    </visual>
  </link>
</robot>
