<grasp version="1">
  <taxonomy>kitchen</taxonomy>
  <category>salt</category>
  <resembles>feix:tripod schlesinger:palmar</resembles>
  <strength>60</strength>
  <touches with="tip">thumb3 index3 middle3</touches>
  <keeps-clear>ring pinky</keeps-clear>
  <finger-group>middle ring pinky</finger-group>
  <start>
    <joint name="thumb1" opposition="80" flexion="-34"/>
    <joint name="index1" flexion="15"/>
    <joint name="middle1" flexion="15"/>
  </start>
  <end>
    <joint name="thumb1" opposition="80" flexion="-18"/>
    <joint name="thumb2" flexion="12"/>
    <joint name="thumb3" flexion="20"/>
    <joint name="index1" flexion="48"/>
    <joint name="index2" flexion="45"/>
    <joint name="middle1" flexion="50"/>
    <joint name="middle2" flexion="50"/>
  </end>
</grasp>
