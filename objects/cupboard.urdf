<robot name="cupboard">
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
      <origin xyz="0.009 0 0.091" rpy="0 0 0"/>
      <geometry>
        <box size="0.342 0.524 0.018"/>
      </geometry>
      <material name="body"/>
    </visual>
    <visual name="shelf">
      <origin xyz="0.009 0 0.611" rpy="0 0 0"/>
      <geometry>
        <box size="0.342 0.524 0.018"/>
      </geometry>
      <material name="body"/>
    </visual>
    <visual name="shelf">
      <origin xyz="0.009 0 1.111" rpy="0 0 0"/>
      <geometry>
        <box size="0.342 0.524 0.018"/>
      </geometry>
      <material name="body"/>
    </visual>
    <visual name="shelf">
      <origin xyz="0.009 0 1.791" rpy="0 0 0"/>
      <geometry>
        <box size="0.342 0.524 0.018"/>
      </geometry>
      <material name="body"/>
    </visual>
    <visual name="side">
      <origin xyz="0 -0.271 0.9" rpy="0 0 0"/>
      <geometry>
        <box size="0.36 0.018 1.8"/>
      </geometry>
      <material name="body"/>
    </visual>
    <visual name="side">
      <origin xyz="0 0.271 0.9" rpy="0 0 0"/>
      <geometry>
        <box size="0.36 0.018 1.8"/>
      </geometry>
      <material name="body"/>
    </visual>
    <visual name="back">
      <origin xyz="-0.171 0 0.9" rpy="0 0 0"/>
      <geometry>
        <box size="0.018 0.56 1.8"/>
      </geometry>
      <material name="body"/>
    </visual>
  </link>
  <joint name="door-joint" type="revolute">
    <parent link="frame"/>
    <child link="door"/>
    <origin xyz="0.183 0.28 0"/>
    <axis xyz="0 0 1"/>
    <limit lower="0" upper="1.75" effort="50" velocity="1"/>
  </joint>
  <link name="door">
    <visual name="panel">
      <origin xyz="0.009 -0.28 0.95" rpy="0 0 0"/>
      <geometry>
        <box size="0.018 0.56 1.7"/>
      </geometry>
      <material name="front"/>
    </visual>
    <visual name="handle">
      <origin xyz="0.084 -0.49 1.12" rpy="0 0 0"/>
      <geometry>
        <cylinder radius="0.011" length="0.22"/>
      </geometry>
      <material name="steel"/>
    </visual>
    <visual name="post">
      <origin xyz="0.046 -0.49 1.02" rpy="0 1.570796 0"/>
      <geometry>
        <cylinder radius="0.005" length="0.056"/>
      </geometry>
      <material name="steel"/>
    </visual>
    <visual name="post">
      <origin xyz="0.046 -0.49 1.22" rpy="0 1.570796 0"/>
      <geometry>
        <cylinder radius="0.005" length="0.056"/>
      </geometry>
      <material name="steel"/>
    </visual>
  </link>
</robot>
