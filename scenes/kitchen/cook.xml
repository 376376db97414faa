<plan version="1">
  <name>cook</name>
  <call plan="open"><param name="object">Cupboard</param></call>
  <call plan="serve">
    <param name="bottle">Bottle</param>
    <param name="cup">Mug</param>
    <param name="guest">Guest</param>
  </call>
  <signal name="served"/>
  <call plan="close"><param name="object">Cupboard</param></call>
  <behavior type="Walk"><param name="position">-0.3 0 -0.3</param><param name="heading">60</param></behavior>
</plan>
