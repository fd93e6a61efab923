// Push buttons for Pathema, on an Arduino Uno or Nano.
//
// Wire each button between its pin and GND. No resistor is needed. Whenever a button changes, and
// once a second besides, the board says how they all are:
//
//     pin2=0 pin3=1 pin4=0 pin5=0
//
// The venue file says what each pin does. docs/wiring.md shows how to connect it all.

// The pins that have buttons. Add more if you like, but not 0, 1 or 13.
const uint8_t PINS[] = {2, 3, 4, 5};
// Make this true if there is a knob on A0. It is reported as `knob`, from 0 to 1023.
const bool HAS_KNOB = false;

// The same as `baud` in the venue file.
const unsigned long BAUD = 115200;
// A button must stay as it is for this long, so that a spark picked up by a cable is no press.
const unsigned long STEADY_MS = 8;
// How often the board speaks when nothing changes, so that Pathema knows that it is alive.
const unsigned long REPEAT_MS = 1000;
// How often the knob is read.
const unsigned long KNOB_MS = 50;

const uint8_t BUTTONS = sizeof(PINS) / sizeof(PINS[0]);

bool isDown[BUTTONS];
// When each pin last agreed with `isDown`.
unsigned long agreedAt[BUTTONS];
int knob = 0;
unsigned long knobReadAt = 0;
unsigned long spokeAt = 0;

// Times are only ever subtracted, which stays right when millis() wraps round after 49 days.
bool hasPassed(unsigned long wait, unsigned long since) {
  return millis() - since >= wait;
}

// Gives whether any button has changed.
bool readButtons() {
  bool hasChanged = false;
  for (uint8_t button = 0; button < BUTTONS; button++) {
    const bool isClosed = digitalRead(PINS[button]) == LOW;
    if (isClosed == isDown[button]) {
      agreedAt[button] = millis();
    } else if (hasPassed(STEADY_MS, agreedAt[button])) {
      isDown[button] = isClosed;
      agreedAt[button] = millis();
      hasChanged = true;
    }
  }
  return hasChanged;
}

// Gives whether the knob has moved.
bool readKnob() {
  if (!HAS_KNOB || !hasPassed(KNOB_MS, knobReadAt)) {
    return false;
  }
  const int before = knob;
  knob = analogRead(A0);
  knobReadAt = millis();
  return knob != before;
}

// Says how everything is. The board's lamp is lit while any button is down.
void speak() {
  bool isAnyDown = false;
  for (uint8_t button = 0; button < BUTTONS; button++) {
    Serial.print(button == 0 ? "pin" : " pin");
    Serial.print(PINS[button]);
    Serial.print(isDown[button] ? "=1" : "=0");
    isAnyDown = isAnyDown || isDown[button];
  }
  if (HAS_KNOB) {
    Serial.print(" knob=");
    Serial.print(knob);
  }
  Serial.println();
  digitalWrite(LED_BUILTIN, isAnyDown ? HIGH : LOW);
  spokeAt = millis();
}

void setup() {
  Serial.begin(BAUD);
  pinMode(LED_BUILTIN, OUTPUT);
  for (uint8_t button = 0; button < BUTTONS; button++) {
    pinMode(PINS[button], INPUT_PULLUP);
  }
}

void loop() {
  const bool hasButtonChanged = readButtons();
  const bool hasKnobMoved = readKnob();
  if (hasButtonChanged || hasKnobMoved || hasPassed(REPEAT_MS, spokeAt)) {
    speak();
  }
}
