<plan version="1">
  <name>cook</name>
  <call plan="open"><param name="object">Cupboard</param></call>
  <call plan="serve">
    <param name="bottle">Bottle</param>
    <param name="cup">Mug</param>
    <param name="guest">Guest</param>
  </call>
  <signal name="served"/>
  <call plan="pick-and-place"><param name="object">Pot</param><param name="onto">Hob</param></call>
  <call plan="press"><param name="object">Switch</param></call>
  <call plan="close"><param name="object">Cupboard</param></call>
</plan>
